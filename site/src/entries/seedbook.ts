/** The one script that a page needs to show Seedbook's elements. */
import { defineCell } from "../ui/cell/element";
import { defineExperiment } from "../ui/experiment/element";

defineCell();
defineExperiment();
