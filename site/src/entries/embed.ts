import "./seedbook";
import { openEmbedPage } from "../ui/embed/page";

openEmbedPage();
