import { defineCell } from "../ui/cell/element";
import { setUpScratch } from "../ui/scratch/scratch";

defineCell();
void setUpScratch(document.querySelector("main") as HTMLElement);
