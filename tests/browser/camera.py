"""Takes, crops and saves the manual's pictures. tests/browser/screenshots.py says of what."""

from io import BytesIO

from PIL import Image

from pitchleague.help.pages import DOCS, PICTURE_SCALE

FOLDER = DOCS / "images"
MARGIN = 8
COLOURS = 64
_EDGES = """(element) => {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return [left, top + scrollY, right, bottom + scrollY];
}"""


def shot(page, *parts, height=None):
    """The smallest rectangle that holds the first match of each selector, cut off at `height`.

    With no selectors it is the whole page, from the top.
    """
    page.wait_for_load_state()
    edges = [page.locator(part).first.evaluate(_EDGES) for part in parts or ["body"]]
    lefts, tops, rights, bottoms = zip(*edges, strict=True)
    left, top = max(min(lefts) - MARGIN, 0), max(min(tops) - MARGIN, 0)
    right = min(max(rights) + MARGIN, page.viewport_size["width"])
    clip = {"x": left, "y": top, "width": right - left, "height": max(bottoms) + MARGIN - top}
    clip["height"] = min(clip["height"], height or clip["height"])
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur()")
    png = page.screenshot(clip=clip, full_page=True, animations="disabled")
    return Image.open(BytesIO(png)).convert("RGB")


def side_by_side(*images):
    gap = round(3 * MARGIN * PICTURE_SCALE)
    size = sum(image.width + gap for image in images) - gap, max(image.height for image in images)
    joined, left = Image.new("RGB", size, "white"), 0
    for image in images:
        joined.paste(image, (left, 0))
        left += image.width + gap
    return joined


def save(image, name):
    """With few colours, a picture takes far fewer bytes."""
    few = image.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    few.save(FOLDER / name, optimize=True)
