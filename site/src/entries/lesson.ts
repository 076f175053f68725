/** The home page and every lesson. */
import { defineCell } from "../ui/cell/element";
import { enableEmbedding } from "../ui/embed/lesson";
import { setUpLesson } from "../ui/workbook/lesson";

const main = document.querySelector("main") as HTMLElement;
defineCell();
enableEmbedding(main.dataset.lesson ?? "");
void setUpLesson(main);
