// Fetches the words first, so that every other module may translate as it loads.

import { loadWords } from "./language.js";

const RELOAD_AFTER = 5000;

await loadWords();
try {
  await import("./main.js");
} catch (error) {
  // A browser remembers a failed import until the page is loaded again.
  setTimeout(() => location.reload(), RELOAD_AFTER);
  throw error;
}
