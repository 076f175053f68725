/**
 * Loaded on demand. As a script of its own it has a Python of its own, so neither a notebook nor
 * Stop can touch the variables and files of the page's cells.
 */
import type { Lucky } from "../ui/lucky/door";
import { Dropped } from "../ui/lucky/dropped";
import { Panel } from "../ui/lucky/panel";
import { offer } from "../ui/on-demand";

offer("lucky", { Panel, Dropped } satisfies Lucky);
