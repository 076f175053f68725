/** The home page and every lesson. */
import { defineCell } from "../ui/cell/element";
import { setUpLesson } from "../ui/workbook/lesson";

defineCell();
void setUpLesson(document.querySelector("main") as HTMLElement);
