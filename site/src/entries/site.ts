/** The header of every page. Loaded before the page is drawn, so the theme never flashes. */
import { restoreTheme } from "../ui/site/theme";

restoreTheme();
