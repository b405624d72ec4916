document.addEventListener("DOMContentLoaded", () => {
  const { field, make, counted } = finder;
  const { incidents, documents, sentences } = JSON.parse(field("data").textContent);
  const AT_ONCE = 100;
  const MOST_PERIODS = 60;
  const MAJOR = "*";
  const UNDATED = "No date";
  const sourcesOf = (quotes) => [...new Set(quotes.map(([sentence]) => sentences[sentence][0]))];
  let source = null;
  let period = null;
  let matching = [];

  for (const incident of incidents) incident.sources = sourcesOf(incident.quotes);
  // The sort is stable, so within a day the most reported stay first.
  incidents.sort((a, b) => (a.date < b.date) - (a.date > b.date));

  function searchable(incident) {
    const words = [incident.id, incident.subtype, incident.date];
    for (const [role, text, value] of incident.facts) words.push(role, text, value);
    for (const [sentence] of incident.quotes) words.push(sentences[sentence][1]);
    return finder.plain([...words, ...incident.sources.map((own) => documents[own][0])].join(" "));
  }

  // Offsets count characters as Python does, so the text is cut by code points.
  function quotation([sentence, ...marks]) {
    const [own, text] = sentences[sentence];
    const letters = [...text];
    const parts = [];
    let done = 0;
    for (let at = 0; at < marks.length; at += 2) {
      const [start, end] = [Math.max(marks[at], done), Math.max(marks[at + 1], done)];
      parts.push(letters.slice(done, start).join(""), make("mark", {}, letters.slice(start, end).join("")));
      done = end;
    }
    const cited = make("cite", {}, make("bdi", {}, documents[own][0]), documents[own][1] && `, ${documents[own][1]}`);
    return make("li", {}, make("p", { dir: "auto" }, ...parts, letters.slice(done).join("")), cited);
  }

  function openable(className, quotes, ...heading) {
    const details = make("details", { className }, make("summary", {}, ...heading));
    const fill = () => {
      const list = details.appendChild(make("ol", {}));
      for (const quote of quotes) list.append(quotation(quote));
    };
    details.addEventListener("toggle", fill, { once: true });
    return details;
  }

  function remarks(quotes, score) {
    const own = sourcesOf(quotes);
    const who = own.length === 1 ? documents[own[0]][0] : counted(own.length, "document");
    return make("small", {}, make("bdi", {}, who), score === null ? "" : ` · ${score.toFixed(2)}`);
  }

  function card(incident, wanted) {
    const title = make("h3", {}, make("bdi", {}, incident.subtype), ": ", make("bdi", {}, incident.trigger));
    const modality = incident.modality && make("em", {}, incident.modality);
    const facts = incident.facts.filter((fact) => wanted.trusts(fact[3])).map(([role, text, value, score, quotes]) => {
      const words = make("span", {}, make("bdi", {}, text), text.includes(value) ? "" : make("b", {}, value));
      return openable("fact", quotes, make("bdi", { className: "role" }, role), words, remarks(quotes, score));
    });
    const heading = openable("heading", incident.quotes, title, modality, remarks(incident.quotes, incident.score));
    return make("li", { className: "incident", title: incident.id }, heading, ...facts);
  }

  function showMore() {
    const wanted = finder.read();
    const shown = field("days").querySelectorAll(".incident").length;
    for (const incident of matching.slice(shown, shown + AT_ONCE)) {
      const date = incident.date || UNDATED;
      if (field("days").lastChild?.firstChild.textContent !== date) {
        field("days").append(make("section", {}, make("h2", {}, date), make("ol", {})));
      }
      field("days").lastChild.lastChild.append(card(incident, wanted));
    }
    field("more").hidden = shown + AT_ONCE >= matching.length;
  }

  // A bar for each day that has incidents; or for each month or year, if those would be too many.
  function showPeriods(found) {
    const dates = found.map(({ date }) => date).filter(Boolean).reverse();
    const fits = (length) => new Set(dates.map((date) => date.slice(0, length))).size <= MOST_PERIODS;
    const length = [10, 7].find(fits) ?? 4;
    const periodOf = ({ date }) => date.slice(0, length) || UNDATED;
    const counts = new Map();
    for (const incident of found.filter(({ date }) => date).reverse()) {
      counts.set(periodOf(incident), (counts.get(periodOf(incident)) ?? 0) + 1);
    }
    const most = Math.max(1, ...counts.values());
    if (dates.length < found.length) counts.set(UNDATED, found.length - dates.length);
    if (!counts.has(period)) period = null;
    const hadFocus = field("periods").contains(document.activeElement) && document.activeElement.value;
    field("periods").replaceChildren(...[...counts].map(([name, count]) => {
      const bar = make("span", { className: name === UNDATED ? "bar undated" : "bar" });
      bar.style.height = `${Math.min(100, (100 * count) / most)}%`;
      const onclick = () => {
        period = period === name ? null : name;
        update();
      };
      const title = `${name}: ${counted(count, "incident")}`;
      const properties = { onclick, title, value: name, ariaLabel: title, ariaPressed: period === name };
      return make("button", properties, make("span", { className: "track" }, bar), make("small", {}, name));
    }));
    [...field("periods").children].find(({ value }) => value === hadFocus)?.focus();
    return found.filter((incident) => period === null || periodOf(incident) === period);
  }

  function update() {
    const wanted = finder.read();
    const [several, actual] = ["several", "actual"].map((id) => field(id).checked);
    const found = incidents.filter((incident) =>
      (wanted.subtype === MAJOR ? !incident.minor : wanted.covers(incident.subtype)) &&
      wanted.trusts(incident.score) &&
      !(several && incident.sources.length < 2) &&
      !(actual && incident.modality) &&
      (!wanted.hasWords || wanted.finds((incident.text ??= searchable(incident)))));
    const counts = documents.map(() => 0);
    for (const incident of found) for (const own of incident.sources) counts[own] += 1;
    for (const [own, button] of buttons) {
      button.parentElement.hidden = !counts[own] && own !== source;
      button.lastChild.textContent = counts[own];
      button.ariaPressed = own === source;
    }
    matching = showPeriods(found.filter(({ sources }) => source === null || sources.includes(source)));
    finder.tell(finder.share(matching.length, incidents.length, "incident"));
    field("days").replaceChildren();
    showMore();
  }

  const byName = new Intl.Collator("en", { numeric: true }).compare;
  const buttons = [...documents.keys()].sort((a, b) => byName(documents[a][0], documents[b][0])).map((own) => [
    own,
    finder.addDocument(documents[own][0], () => {
      source = source === own ? null : own;
      update();
      scrollTo(0, 0);
    }),
  ]);
  if (new Set(incidents.map(({ minor }) => minor)).size > 1) {
    field("subtype").append(make("option", { value: MAJOR, selected: true }, "All but Other, Broadcast"));
  }
  field("more").addEventListener("click", showMore);
  finder.start(incidents.map(({ subtype }) => subtype), update);
});
