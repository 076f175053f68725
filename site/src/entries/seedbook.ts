import { defineCell } from "../ui/cell/element";

defineCell();
