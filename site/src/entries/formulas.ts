import { drawFormula } from "../ui/formulas/temml";
import { offer } from "../ui/on-demand";

offer("formulas", drawFormula);
