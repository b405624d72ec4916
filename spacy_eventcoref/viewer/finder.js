"use strict";
// The search box, the filters and the index of documents, which both kinds of page have.
const finder = (() => {
  const field = (id) => document.getElementById(id);
  const typeOf = (subtype) => subtype.split(".")[0];
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

  // Strings become text nodes, so a user's words are never read as markup.
  function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    for (const child of children) element.append(child);
    return element;
  }

  function read() {
    const subtype = field("subtype").value;
    const least = Number(field("least").value);
    const words = plain(field("search").value).split(/\s+/).filter(Boolean);
    return {
      subtype,
      key: subtype || least ? `${least} ${subtype}` : "",
      covers: (own) => !subtype || own === subtype || typeOf(own ?? "") === subtype,
      trusts: (score) => Number(score ?? 1) >= least,
      hasWords: words.length > 0,
      finds: (text) => words.every((word) => text.includes(word)),
    };
  }

  function addDocument(name, onclick) {
    const button = make("button", { onclick }, make("bdi", {}, name), make("small", {}));
    field("index").append(make("li", {}, button));
    return button;
  }

  function start(subtypes, update) {
    const counts = new Map();
    for (const subtype of subtypes.filter(Boolean)) {
      for (const name of new Set([typeOf(subtype), subtype])) counts.set(name, (counts.get(name) ?? 0) + 1);
    }
    for (const name of [...counts.keys()].sort()) {
      const label = `${name === typeOf(name) ? "" : "\u2003"}${name} (${counts.get(name).toLocaleString("en")})`;
      field("subtype").append(make("option", { value: name }, label));
    }
    field("index").hidden = field("index").childElementCount < 2;
    document.body.classList.toggle("indexed", !field("index").hidden);
    field("finder").addEventListener("input", () => {
      update();
      scrollTo(0, 0);
    });
    update();
  }

  return {
    field, plain, counted, make, read, addDocument, start,
    share: (part, whole, noun) => (part === whole ? "" : `${part.toLocaleString("en")} of `) + counted(whole, noun),
    tell: (words) => (field("shown").textContent = words),
  };
})();
