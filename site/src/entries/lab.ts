import { setUpLab } from "../ui/lab/page";

void setUpLab(document.querySelector("main") as HTMLElement);
