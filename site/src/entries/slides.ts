/** Starts the example deck. Its cells need nothing from here. */
import Reveal from "reveal.js";

Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0.06,
  center: false,
  hash: true,
  transition: "none",
  slideNumber: "c/t",
  rtl: document.dir === "rtl",
});
