/** Markup in which every value is text unless it is markup itself. */

class Markup {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/** @param {unknown} value */
function written(value) {
  if (value instanceof Markup) return value.text;
  if (Array.isArray(value)) return value.map(written).join("");
  if (value == null || value === false) return "";
  return String(value).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** @type {(strings: TemplateStringsArray, ...values: unknown[]) => Markup} */
export const html = (strings, ...values) =>
  new Markup(strings.map((string, index) => string + written(values[index])).join(""));

/**
 * A button that runs the named action with `value`. See main.js.
 * @param {unknown} label
 * @param {string} action
 * @param {unknown} [value] any JSON
 * @param {{kind?: string, pressed?: boolean, disabled?: boolean, name?: string}} [options]
 */
export function button(label, action, value = null, options = {}) {
  const { kind = "quiet", pressed, disabled, name } = options;
  return html`<button type="button" class="${kind}" data-do="${action}"
    data-value="${JSON.stringify(value)}" ${name && html`aria-label="${name}"`}
    ${pressed !== undefined && html`aria-pressed="${String(pressed)}"`}
    ${disabled && html`disabled`}>${label}</button>`;
}

/**
 * Text that breaks or shortens only in the parts between `joint`s, such as each name of a pair.
 * @type {(text: string, joint: string) => Markup[]}
 */
export const inParts = (text, joint) =>
  text
    .split(joint)
    .map((part, n, all) => html`<span>${part}${n + 1 < all.length && joint.trimEnd()}</span> `);

const painted = new Map();

/**
 * Leaves alone a region that has not changed, so that a poll never swallows a tap.
 * @param {string} id
 * @param {unknown} content
 */
export function paint(id, content) {
  const text = written(content);
  if (painted.get(id) === text) return;
  painted.set(id, text);
  const region = document.getElementById(id);
  const buttons = () => [...region.querySelectorAll("button")];
  const focused = document.activeElement;
  const place = buttons().indexOf(focused);
  region.innerHTML = text;
  if (place < 0) return;
  const successor = buttons()[place];
  const same = successor?.dataset.do === focused.dataset.do && !successor?.disabled;
  (same ? successor : region.querySelector("button:enabled"))?.focus({ preventScroll: true });
}
