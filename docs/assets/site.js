// Whatever scrolls sideways must be reachable from the keyboard.
function markScrollers() {
  const boxes = ".formula, .md-typeset__scrollwrap, .md-typeset table, pre, pre > code";
  for (const box of document.querySelectorAll(boxes)) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}
for (const event of ["load", "resize", "toggle"]) addEventListener(event, markScrollers, true);

// The theme leaves its search dialog without a name.
document.querySelector(".md-search")?.setAttribute("aria-label", "Search");
