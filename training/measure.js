// Lays out one graphic and returns its size and words, as JSON for training/rendering.py.
([html, withCharacters]) => {
  document.body.style.margin = 0;
  document.body.innerHTML = html;
  const paragraphs = [...document.querySelectorAll(".p")];
  const pen = (window.pen ??= new OffscreenCanvas(1, 1).getContext("2d"));
  const range = document.createRange();
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);

  const backgroundOf = (element) => {
    const colour = channels(getComputedStyle(element).backgroundColor);
    return colour[3] === 0 ? backgroundOf(element.parentElement) : colour;
  };
  const rectangles = (node, start, length) => {
    range.setStart(node, start);
    range.setEnd(node, start + length);
    return range.getClientRects();
  };

  const words = [];
  const nodes = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (nodes.nextNode()) {
    const node = nodes.currentNode;
    const style = getComputedStyle(node.parentElement);
    pen.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const shared = {
      paragraph: paragraphs.indexOf(node.parentElement.closest(".p")),
      size: parseFloat(style.fontSize),
      ink: channels(style.color),
      background: backgroundOf(node.parentElement),
    };
    for (const { 0: text, index } of node.data.matchAll(/\S+/g)) {
      const { left, right, top } = rectangles(node, index, text.length)[0];
      const metrics = pen.measureText(text);
      const baseline = top + metrics.fontBoundingBoxAscent;
      const characters = [...(withCharacters ? text : "")].map((_, offset) => {
        const box = rectangles(node, index + offset, 1)[0];
        return [box.left, box.right];
      });
      words.push({
        ...shared, text, left, right, baseline, characters,
        top: baseline - metrics.actualBoundingBoxAscent,
        bottom: baseline + metrics.actualBoundingBoxDescent,
      });
    }
  }
  const { width, height } = document.body.firstChild.getBoundingClientRect();
  return JSON.stringify({ width: Math.ceil(width), height: Math.ceil(height), words });
}
