import { byId } from "./dom.js";

let timer;

/** A passing remark to this phone alone, such as why a command was refused. */
export function toast(text) {
  clearToast();
  byId(byId("sheet").open ? "sheet-toast" : "toast").textContent = text;
  timer = setTimeout(clearToast, 2500 + 45 * text.length);
}

export function clearToast() {
  clearTimeout(timer);
  for (const element of document.querySelectorAll(".toast")) element.textContent = "";
}
