// @ts-check
// Prints, as JSON, what the scripts and stylesheets named on the command line use that iOS 15 or
// Chrome 90 lacks, according to MDN's compatibility data.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import * as acorn from "acorn";
import * as csstree from "css-tree";

const data = createRequire(import.meta.url)("@mdn/browser-compat-data");
const OLDEST = { safari_ios: 15, chrome: 90, chrome_android: 90 };

/** @type {(feature: any, prefix?: string) => boolean} false for one that MDN does not list */
function isTooNew(feature, prefix) {
  const support = feature?.__compat?.support;
  if (!support) return false;
  const hasIt = (/** @type {any} */ entry, /** @type {number} */ version) =>
    Number.parseFloat(String(entry.version_added).replace("≤", "")) <= version &&
    !(Number.parseFloat(entry.version_removed) <= version) &&
    !(entry.flags || entry.alternative_name) &&
    [undefined, prefix].includes(entry.prefix);
  return Object.entries(OLDEST).some(
    ([browser, version]) => ![support[browser]].flat().some((entry) => hasIt(entry, version)),
  );
}

/** @type {(tree: any) => [string, any][]} every feature below this one, with its own name */
const descendants = (tree) =>
  Object.entries(tree).flatMap(([name, feature]) =>
    name === "__compat" ? [] : [[name, feature], ...descendants(feature)],
  );

/** @type {(features: [string, any][]) => Set<string>} the names that have no old meaning at all */
function newNames(features) {
  const old = new Set(features.filter(([, one]) => !isTooNew(one)).map(([name]) => name));
  return new Set(features.map(([name]) => name).filter((name) => !old.has(name)));
}

const NEW_FUNCTIONS = newNames(descendants(data.css.types));
const NEW_UNITS = /^([sld]v|cq)(w|h|i|b|min|max)$|^(r?lh|vi|vb|r?cap|r?ic|rex|rch)$/;

/** @param {string} text */
function inStylesheet(text) {
  /** @type {string[]} */
  const found = [];

  /** @type {(declaration: any, siblings: any[]) => string[]} */
  function inDeclaration({ property, value }, siblings) {
    const feature = data.css.properties[property];
    const prefixed = siblings.some((other) => other.property === `-webkit-${property}`);
    const prefix = prefixed ? "-webkit-" : undefined;
    if (isTooNew(feature, prefix)) return [property];
    /** @type {string[]} */
    const parts = [];
    csstree.walk(value, (/** @type {any} */ { type, name, unit, value: sign }) => {
      if (type === "Dimension" && NEW_UNITS.test(unit)) parts.push(unit);
      if (type === "Function" && NEW_FUNCTIONS.has(name)) parts.push(`${name}()`);
      if (type === "Identifier" && isTooNew(feature?.[name], prefix))
        parts.push(`${property}: ${name}`);
      if (property === "content" && type === "Operator" && sign === "/") parts.push("content: /");
    });
    return parts;
  }

  csstree.walk(csstree.parse(text, { parseCustomProperty: true }), {
    /** @type {(this: any, node: any) => unknown} */
    enter(node) {
      const { type, name } = node;
      // What is inside a test for support is by definition an extra.
      if (type === "Atrule" && name === "supports") return this.skip;
      if (type === "Atrule" && isTooNew(data.css["at-rules"][name])) found.push(`@${name}`);
      if (type === "FeatureRange") found.push("a range in a media query");
      if (type === "NestingSelector" || (type === "Rule" && this.rule)) found.push("nesting");
      if (type === "Raw") found.push(`not understood: ${node.value}`);
      if (/^Pseudo/.test(type) && isTooNew(data.css.selectors[name])) found.push(`:${name}`);
      if (type !== "Declaration") return;
      const siblings = this.block.children.toArray();
      const earlier = siblings.slice(0, siblings.indexOf(node));
      // An old browser drops the declaration and keeps the one before, unless `var()` hides the
      // fault until the value is used.
      const hasFallback =
        earlier.some((/** @type {any} */ other) => other.property === node.property) &&
        !/^--|var\(/.test(csstree.generate(node));
      if (!hasFallback) found.push(...inDeclaration(node, siblings));
    },
  });
  return found;
}

const INTERFACES = { ...data.api, ...data.javascript.builtins };
// Only the objects that the site's scripts handle: the rest share names with our own fields.
const HANDLED =
  /^(Array|String|Object|Promise|Map|Set|RegExp|Element|Node|Document|Window|Navigator|Crypto|Response|Headers|FormData|URL|URLSearchParams|Abort(Controller|Signal)|IDB\w+|HTML(Form|Input|Dialog|Button|Select)?Element)$/;
const NEW_MEMBERS = newNames(
  Object.entries(INTERFACES).flatMap(([name, members]) =>
    HANDLED.test(name) ? Object.entries(members) : [],
  ),
);
NEW_MEMBERS.add("submitter"); // iOS 15.0 has it, but leaves it empty for a <button>.
const SELECTOR_METHODS = ["querySelector", "querySelectorAll", "closest", "matches"];

/** @type {(node: any) => any[]} */
const nodesIn = (node) =>
  node && typeof node === "object" ? [node, ...Object.values(node).flatMap(nodesIn)] : [];

/** @param {string} text */
function inScript(text) {
  let nodes;
  try {
    nodes = nodesIn(acorn.parse(text, { ecmaVersion: 2021, sourceType: "module" }));
  } catch (error) {
    return [`syntax newer than 2021: ${/** @type {Error} */ (error).message}`];
  }
  const called = new Set(nodes.flatMap((node) => (node.optional ? [] : [node.callee])));
  const tested = new Set(
    nodes.flatMap((node) => (node.optional ? [node.object, node.callee] : [])),
  );
  // A field that the script itself makes, such as `at`, is its own unless it is called.
  const own = new Set(nodes.flatMap((node) => [node.key?.name, node.id?.name, node.local?.name]));
  return nodes.flatMap((node) => {
    if (node.regex && /\(\?<[=!]/.test(node.regex.pattern)) return ["lookbehind"];
    if (SELECTOR_METHODS.includes(node.callee?.property?.name)) {
      const selector = text.slice(node.arguments[0].start, node.arguments[0].end);
      const names = [...selector.matchAll(/:([a-z-]+)/g)].map(([, name]) => name);
      return names.filter((name) => isTooNew(data.css.selectors[name])).map((name) => `:${name}`);
    }
    if (tested.has(node)) return [];
    if (node.type === "Identifier" && called.has(node) && !own.has(node.name)) {
      return isTooNew(INTERFACES[node.name] ?? data.api.Window[node.name]) ? [node.name] : [];
    }
    if (node.type !== "MemberExpression" || node.computed) return [];
    const [owner, name] = [node.object.name, node.property.name];
    const members = Object.hasOwn(INTERFACES, owner) ? INTERFACES[owner] : null;
    if (members) return isTooNew(members[`${name}_static`] ?? members[name]) ? [name] : [];
    return NEW_MEMBERS.has(name) && (called.has(node) || !own.has(name)) ? [name] : [];
  });
}

const findings = process.argv.slice(2).map((path) => {
  const found = (path.endsWith(".css") ? inStylesheet : inScript)(readFileSync(path, "utf8"));
  return [path, [...new Set(found)]];
});
console.log(JSON.stringify(Object.fromEntries(findings)));
