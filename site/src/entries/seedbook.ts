/** The one script that a page needs to show Seedbook's elements. */
import { defineCell } from "../ui/cell/element";
import { EmbeddedCell } from "../ui/embed/cell";
import { defineExperiment } from "../ui/experiment/element";

defineCell(EmbeddedCell);
defineExperiment();
