// Builds elements. Text is only ever added as text, so no name can become markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes) =>
  html("button", { type: "button", onclick, ...attributes }, label);

/** Null and false remove an attribute. */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    // A handler that returned false would cancel the event.
    if (name.startsWith("on")) element[name] = value && ((event) => void value(event));
    else if (name.startsWith("aria-") && value === false) element.setAttribute(name, "false");
    else if (value === null || value === undefined || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

export function setChildren(element, ...children) {
  const present = (child) => child || child === 0;
  element.replaceChildren(...children.flat(Infinity).filter(present));
}

const drawnFrom = new WeakMap();

/** Rebuilds an element only when its facts change, so that animations run on. Focus and typed text stay. */
export function redraw(element, facts, build) {
  const key = JSON.stringify(facts);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  const controls = () => [...element.querySelectorAll("button, input, a")];
  const focused = controls().indexOf(document.activeElement);
  const fields = () => [...element.querySelectorAll("input[type=text][name]")];
  const typed = fields().filter((field) => field.value !== field.defaultValue);
  try {
    setChildren(element, build());
  } catch (error) {
    drawnFrom.delete(element); // So that the next update tries again.
    throw error;
  }
  for (const field of fields()) {
    const old = typed.find(({ name, defaultValue }) => name === field.name && defaultValue === field.defaultValue);
    if (old) field.replaceWith(old);
  }
  controls()[focused]?.focus({ preventScroll: true });
}

/** Lets the keyboard press something that is not a button element. */
export function clickOnKey(event) {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
}

function fill(element, attributes, children) {
  setAttributes(element, attributes);
  setChildren(element, children);
  return element;
}
