import { offer } from "../ui/on-demand";
import { purify } from "../ui/output/purify";

offer("sanitizer", purify);
