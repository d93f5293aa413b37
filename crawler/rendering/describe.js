// Describes a frame's flat tree as the tokens of crawler/extraction/tree.py. It judges nothing.
const DESKTOP = 1,
  BOTH = 3;
const MAX_DEPTH = 600;
const MAX_CHARACTERS = 20_000_000;
const MAX_SCRIPT = 1_000_000;
const OPAQUE = new Set(["head", "script", "style", "noscript", "template", "select", "textarea"]);
const DRAWN = new Set(["img", "svg", "input", "object", "embed", "video", "image"]);
const ADDRESS = /url\("((?:https?|data):(?:\\.|[^"\\])*)"\)(?: ([\d.]+)(?:dppx|x))?/g;
const LAYER =
  /image-set\((?:"(?:\\.|[^"\\])*"|\((?:"(?:\\.|[^"\\])*"|[^()"])*\)|[^()"])*\)|url\("(?:\\.|[^"\\])*"\)/g;

const records = new Map(); // by element; a record outlives it, if the phone's layout drops it
const scopes = new Map();
const frameNumbers = new Map();
const styleOf = window.getComputedStyle.bind(window);
const stringify = JSON.stringify;
let root = null;
let characters = 0;
let truncated = false;

function kept(text) {
  characters += text.length;
  return text.toWellFormed();
}

function naturalSize(address) {
  const image = new Image();
  image.src = address; // at once, if the page has loaded it
  return image.complete && image.naturalWidth ? [image.naturalWidth, image.naturalHeight] : null;
}

// The size at which a whole picture is drawn in a box, by background-size or object-fit.
function fitted(natural, box, fit) {
  if (fit === "fill") return box;
  if (!natural || fit === "none") return natural;
  const ratios = [box[0] / natural[0], box[1] / natural[1]];
  let scale = {
    cover: Math.max(...ratios),
    contain: Math.min(...ratios),
    "scale-down": Math.min(1, ...ratios),
  }[fit];
  if (scale === undefined) {
    const sides = fit
      .split(" ")
      .map((side, i) => parseFloat(side) * (side.endsWith("%") ? box[i] / 100 : 1));
    if (sides[0] && sides[1]) return sides;
    scale = sides[0] / natural[0] || sides[1] / natural[1] || 1;
  }
  return natural.map((side) => side * scale);
}

function sizeOn(screen, size) {
  const rounded = size?.map((side) => Math.round(side * screen.scale));
  return rounded?.every((side) => side > 0 && side < 1e6) ? rounded : undefined;
}

function noteBackgrounds(record, style, boxOf, screen, others) {
  const sources = [style.backgroundImage, ...others].join();
  if (!sources.includes("url(")) return;
  for (const layer of sources.match(LAYER) ?? []) {
    const offered = [...layer.matchAll(ADDRESS)].map(([, address, density]) => ({
      address: address.startsWith("data:")
        ? address.replace(/\\(.)/g, "$1")
        : address.split("#")[0],
      density: Number(density ?? 1),
    }));
    if (!offered.length) continue;
    const loaded = offered[0];
    offered.sort((a, b) => Math.abs(a.density - 2.1) - Math.abs(b.density - 2.1));
    record.backgrounds ??= new Map();
    if (!record.backgrounds.has(offered[0].address)) {
      record.backgrounds.set(offered[0].address, {
        addresses: offered.map((each) => kept(each.address)),
        strip: /repeat-[xy]/.test(style.backgroundRepeat),
        shift: /-\d+px/.test(style.backgroundPosition) ? style.backgroundPosition : "",
      });
    }
    const box = record.shown & screen.bit ? boxOf() : [0, 0];
    if (box[0] && box[1]) {
      const natural = naturalSize(loaded.address)?.map((side) => side / loaded.density);
      const size = fitted(natural, box, style.backgroundSize.split(",")[0]);
      record.backgrounds.get(offered[0].address)[screen.key] = sizeOn(screen, size);
    }
  }
}

function drawnSize(element, style) {
  if (element instanceof SVGElement) {
    const { width, height } = element.getBoundingClientRect();
    return [width, height];
  }
  const padding = (a, b) => parseFloat(style[`padding${a}`]) + parseFloat(style[`padding${b}`]);
  const box = [
    element.clientWidth - padding("Left", "Right"),
    element.clientHeight - padding("Top", "Bottom"),
  ];
  if (element.localName !== "img") return box;
  // The box of an image that did not load is that of its alt text.
  return element.naturalWidth
    ? fitted([element.naturalWidth, element.naturalHeight], box, style.objectFit)
    : null;
}

const isLayer = (style) => style.position === "absolute" || style.position === "fixed";

function isOffscreen(element, style) {
  const shift = Math.min(
    ...[style.left, style.top, style.marginLeft].map((side) => parseFloat(side) || 0),
  );
  // A slider's track is also far to the left, but it is longer than its shift.
  if (shift <= -999) return element.offsetWidth < -shift;
  return (
    /^rect\(([01]px,? ?){4}\)$/.test(style.clip) || /^inset\((50|100)%\)$/.test(style.clipPath)
  );
}

function noteStyle(element, record, parent, screen) {
  const style = styleOf(element);
  const { display } = style;
  const look = record.look;
  if (display !== "none" || record.tag === "area") record.displayed |= screen.bit;
  record.shown = record.displayed & parent.shown;
  if (style.visibility !== "visible") record.unseen |= screen.bit;
  if (record.inDrawing && record.tag !== "image") return;
  const layer = isLayer(style);
  const box = () => [element.offsetWidth, element.offsetHeight];
  const marker = (record.marker = style.listStyleImage);
  noteBackgrounds(record, style, box, screen, [
    marker === parent.marker ? "" : marker,
    style.borderImageSource,
    style.content,
  ]);
  if (DRAWN.has(record.tag)) {
    if (record.shown & screen.bit) look[screen.key] = sizeOn(screen, drawnSize(element, style));
    const sized =
      !style.aspectRatio.startsWith("auto") ||
      `${element.computedStyleMap().get("height")}` !== "auto";
    if (sized || layer) look.sized = true;
  } else {
    for (const side of ["before", "after"]) {
      const pseudo = styleOf(element, `::${side}`);
      const { content } = pseudo;
      if (content === "none" || content === "normal" || pseudo.display === "none") continue;
      const pseudoBox = () => [parseFloat(pseudo.width), parseFloat(pseudo.height)];
      noteBackgrounds(record, pseudo, pseudoBox, screen, [content]);
      const text = /(?:^|\/ )"((?:\\.|[^"\\])*)"$/.exec(content.slice(0, 500))?.[1];
      if (text) look[side] = kept(text);
      record.layered ||= isLayer(pseudo) && pseudoBox()[0] >= element.offsetWidth / 2;
    }
  }
  if (record.described) return; // the rest seldom depends on the screen
  record.described = true;
  if (
    display !== "none" &&
    display !== "contents" &&
    display !== "table-cell" &&
    record.tag !== "br"
  ) {
    record.block = !display.startsWith("inline");
  }
  if (style.position === "fixed") look.fixed = true;
  if ((layer || style.marginLeft[0] === "-") && isOffscreen(element, style)) look.offscreen = true;
  const noSize = !element.firstElementChild && style.fontSize === "0px";
  if (noSize || parseFloat(style.textIndent) <= -999 || style.textIndent === "100%")
    look.textless = true;
  record.colour = style.backgroundImage === "none" ? style.backgroundColor : "";
  record.floats = layer;
  if (layer && element.offsetWidth >= element.parentElement?.offsetWidth / 2) parent.layered = true;
}

// A pop-up hides the page from screen readers only until it is dismissed.
function isBehindDialog(element) {
  if (element.parentElement !== document.body && !element.querySelector("main, h1")) return false;
  const dialogs = document.querySelectorAll("[aria-modal=true], [role$=dialog], dialog[open]");
  return [...dialogs].some((dialog) => dialog.checkVisibility() && !element.contains(dialog));
}

function childrenOf(element) {
  const slotted = element.localName === "slot" ? element.assignedNodes() : [];
  return slotted.length ? slotted : (element.shadowRoot ?? element).childNodes;
}

function visit(element, parent, screen, depth) {
  if (records.size >= screen.most || characters > MAX_CHARACTERS || depth > MAX_DEPTH) {
    truncated = true;
    return;
  }
  let record = records.get(element);
  const fresh = !record;
  if (fresh) {
    const tag = `${element.localName}`;
    record = { tag, attrs: {}, look: {}, children: [], displayed: 0, unseen: 0, shown: 0, parent };
    record.opaque = parent.opaque || OPAQUE.has(tag);
    record.inDrawing = parent.inDrawing || parent.tag === "svg";
    // A form's fields hide the properties of the same name.
    for (const { name, value } of Reflect.get(Element.prototype, "attributes", element)) {
      record.attrs[kept(name)] = kept(value);
    }
    if (("aria-hidden" in record.attrs || "inert" in record.attrs) && isBehindDialog(element)) {
      delete record.attrs["aria-hidden"];
      delete record.attrs.inert;
    }
    const scope = element.getRootNode();
    if (!scopes.has(scope))
      scopes.set(scope, scopes.size ? `${screen.frame}.${scopes.size}` : screen.frame);
    if (scopes.get(scope)) record.look.scope = scopes.get(scope);
    record.frame = frameNumbers.get(element);
    records.set(element, record);
    parent.children.push(record);
  }
  if (record.opaque) record.displayed = BOTH;
  else noteStyle(element, record, parent, screen);
  const isCode =
    record.tag === "script"
      ? !/ld\+json/i.test(element.type)
      : record.tag === "style" && !record.inDrawing;
  if (isCode || record.tag === "iframe" || (record.opaque && !fresh)) return;
  for (const child of childrenOf(element)) {
    if (child.nodeType === Node.ELEMENT_NODE) visit(child, record, screen, depth + 1);
    else if (fresh && child.nodeType === Node.TEXT_NODE)
      record.children.push(kept(child.data.slice(0, MAX_SCRIPT)));
  }
}

// `width` is the screen's: a page with no viewport tag is laid out wider, and shrunk to fit.
function measure({ bit, width, frame, most }) {
  const page = document.documentElement;
  if (!page) return;
  const scale = window === top && page.clientWidth > width ? width / page.clientWidth : 1;
  root ??= { children: [], shown: BOTH, marker: "none", unseen: 0 };
  visit(
    page,
    root,
    { bit, scale, frame, most, key: bit === DESKTOP ? "desktop_size" : "phone_size" },
    0,
  );
}

// The plain colour behind an element; none where something else may lie between.
function backdrop(record, own) {
  for (let holder = own ? record : record.parent; holder !== root; holder = holder.parent) {
    if (holder.layered) return undefined;
    if (holder.colour?.startsWith("rgb(")) return holder.colour.match(/\d+/g).map(Number);
    if (holder.colour !== "rgba(0, 0, 0, 0)" || holder.floats) return undefined;
  }
  return window === top && !record.floats ? [255, 255, 255] : undefined;
}

function flatten(record, tokens, frames) {
  const { look, parent } = record;
  if (record.displayed !== BOTH) look.undisplayed = BOTH & ~record.displayed;
  if (record.unseen & ~parent.unseen) look.unseen = record.unseen;
  if (parent.unseen & ~record.unseen) look.seen = BOTH & ~record.unseen;
  if (record.backgrounds) look.backgrounds = [...record.backgrounds.values()];
  if (DRAWN.has(record.tag) || record.backgrounds)
    look.backdrop = backdrop(record, !record.backgrounds);
  if (record.block !== undefined && !record.inDrawing) look.block = record.block;
  tokens.push([record.tag, record.attrs, look]);
  if (record.frame) frames[record.frame] = tokens.length;
  for (const child of record.children) {
    if (typeof child === "string") tokens.push(child);
    else flatten(child, tokens, frames);
  }
  tokens.push(null);
}

function describe(screen) {
  measure(screen);
  const tokens = [],
    frames = {};
  for (const record of root?.children ?? []) flatten(record, tokens, frames);
  if (tokens.length)
    tokens[0][2].base = document.baseURI.startsWith("http") ? document.baseURI : "";
  finish();
  delete Array.prototype.toJSON; // old libraries add one that breaks JSON
  return stringify({ tokens, frames, truncated, destinations: destinations.slice(0, 10) });
}

Object.defineProperty(window, "__altspot", {
  value: {
    rest,
    scroll,
    measure,
    describe,
    number: (element, number) => void frameNumbers.set(element, number),
  },
});
