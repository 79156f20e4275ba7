/**
 * The page as it is shown, without what the user typed or the site hid in it.
 * The browser runs this function's own text in the tab, so it can use nothing outside itself.
 */
export function snapshot() {
  const LONGEST = 4 << 20; // Characters, as the server reads.
  const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
  const EMPTIED = /^(script|style|noscript|template|textarea|output|iframe|object)$/;
  const WORDS = /^(alt|aria-label|autocomplete|class|for|http-equiv|id|inputmode|itemprop|lang|maxlength|method|name|placeholder|property|rel|role|title|type)$/;
  const LINKS = /^(action|href|src)$/;
  const PUBLIC_META = /^(application-name|author|description|generator|robots|viewport|og:(site_name|title|type))$/;
  const TOKEN = /(?=[a-z_]*\d)\w{16,}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi;
  // A form's fields can shadow its own properties.
  const own = (node, name) => Reflect.get(node instanceof Element ? Element.prototype : Node.prototype, name, node);
  const call = (node, name, ...rest) => Element.prototype[name].call(node, ...rest);
  const childrenOf = (node) => [node.shadowRoot, node].flatMap((root) => (root ? [...own(root, "childNodes")] : []));
  const isButton = (node) => node instanceof HTMLInputElement && /^(button|image|reset|submit)$/.test(node.type);
  const isEditor = (node) => node.isContentEditable === true || /^(textbox|searchbox)$/.test(call(node, "getAttribute", "role"));

  // Pages repeat what was typed, in a greeting or a link.
  const typed = new Set();
  (function gather(node) {
    const isField = node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
    if (isField && !isButton(node) && !/^(checkbox|hidden|radio)$/.test(node.type)) typed.add(node.value.trim());
    else if (isEditor(node)) typed.add(node.textContent.trim());
    else childrenOf(node).filter((child) => child instanceof Element).forEach(gather);
  })(document.documentElement);
  const secrets = [...typed]
    .filter((text) => text.length >= 4)
    .flatMap((text) => [text, encodeURIComponent(text.toWellFormed())])
    .sort((a, b) => b.length - a.length);
  const cleaned = (text) =>
    secrets
      .reduce((rest, secret) => rest.replaceAll(secret, ""), text)
      .replace(TOKEN, "")
      .replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

  function link(text) {
    if (!text || text.startsWith("#")) return text.slice(0, 1);
    if (!URL.canParse(text, document.baseURI)) return "";
    const { protocol, origin, pathname } = new URL(text, document.baseURI);
    if (!/^https?:$/.test(protocol)) return /^(mailto|tel):$/.test(protocol) ? protocol + pathname : protocol;
    const path = pathname.replace(/;[^/]*/g, ""); // As in ;jsessionid=
    return origin === location.origin && !text.includes("//") ? path : origin + path;
  }

  function attribute(node, { name, value }) {
    if (name === "type" && node instanceof HTMLInputElement) return ` type="${node.type}"`; // Even if "password" was typed.
    const about = () => call(node, "getAttribute", "name") ?? call(node, "getAttribute", "property");
    const isKept =
      WORDS.test(name) || (name === "value" && isButton(node)) || (name === "content" && PUBLIC_META.test(about()));
    return isKept || LINKS.test(name) ? ` ${name}="${cleaned(isKept ? value : link(value))}"` : "";
  }

  function markup(node, isShown) {
    if (node instanceof Text) return isShown ? cleaned(node.data) : "";
    if (!(node instanceof Element)) return "";
    const tag = own(node, "localName");
    const { display, visibility } = getComputedStyle(node);
    const isDrawn = isShown && (display !== "none" || tag === "head" || tag === "title");
    const attributes = [...own(node, "attributes")].map((each) => attribute(node, each)).join("");
    const start = `<${tag}${attributes}${isShown && !isDrawn && call(node, "closest", "body") ? " hidden" : ""}>`;
    if (VOID.test(tag)) return start;
    const children = EMPTIED.test(tag) || (isEditor(node) && tag !== "html") ? [] : childrenOf(node);
    const shows = (child) => isDrawn && (visibility === "visible" || !(child instanceof Text));
    return `${start}${children.map((child) => markup(child, shows(child))).join("")}</${tag}>`;
  }

  // One character too many tells the server that it was cut.
  const html = `<!doctype html>${markup(document.documentElement, true)}`.slice(0, LONGEST + 1);
  return { origin: location.origin, html: html.toWellFormed() };
}
