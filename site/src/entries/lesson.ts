/** The home page and every lesson. */
import { defineCell } from "../ui/cell/element";
import { enableEmbedding } from "../ui/embed/lesson";
import { acceptNotebooks } from "../ui/lucky/door";
import { setUpLesson } from "../ui/workbook/lesson";

const main = document.querySelector("main") as HTMLElement;
defineCell();
enableEmbedding(main.dataset.lesson ?? "");
void setUpLesson(main);
const zone = main.querySelector<HTMLElement>(".notebook-drop");
if (zone) acceptNotebooks(zone, main.querySelector(".lucky-place") as HTMLElement);
