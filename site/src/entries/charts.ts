import * as vega from "../ui/charts/vega";
import { offer } from "../ui/on-demand";

offer("charts", vega);
