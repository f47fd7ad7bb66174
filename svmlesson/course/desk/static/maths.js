// Sets the TeX of an element. Nothing in a formula can link, style, load or outlast its own answer.
window.MathJax = {
  tex: { packages: { "[-]": ["html", "require", "autoload", "action", "setoptions"] } },
  loader: { load: ["ui/safe"] },
  options: { enableMenu: false },
  startup: { typeset: false },
};
const script = Object.assign(document.createElement("script"), { src: "/mathjax/tex-svg-full.js" });
await new Promise((loaded) => (document.head.appendChild(script).onload = loaded));
await MathJax.startup.promise;
document.head.append(MathJax.svgStylesheet());

let macrosChanged = false;

export function setMaths(element) {
  if (macrosChanged) {
    MathJax.startup.getComponents();
    MathJax.startup.makeMethods();
    macrosChanged = false;
  }
  MathJax.texReset();
  for (const formula of element.querySelectorAll(".math")) {
    const tex = formula.textContent;
    macrosChanged ||= /\\(def|let|(re)?new|Declare)/.test(tex);
    try {
      formula.replaceChildren(MathJax.tex2svg(tex, { display: formula.tagName === "DIV" }));
    } catch {
      // It stays as it was typed.
    }
  }
}
