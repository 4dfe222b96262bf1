// Runs before the page's own scripts, so that they build all that a reader could come to see, where it can be read.
(() => {
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    return attachShadow.call(this, { ...options, mode: "open" });
  };
  // Sections that load when they are scrolled to count as in view. The margin also ends an endless feed.
  window.IntersectionObserver = class extends IntersectionObserver {
    constructor(callback, options) {
      super(callback, options?.root ? options : { ...options, rootMargin: "0px 0px 20000px" });
    }
  };
})();
