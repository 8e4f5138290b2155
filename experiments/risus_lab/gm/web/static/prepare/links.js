// Links that hold the document, and perhaps a running fight. All of it is in the fragment, which no web server is sent.

import { ask } from "../base/api.js";
import { button } from "../base/controls.js";
import { damaged, LinkError, MOST_LINK_CHARACTERS, packed, unpacked } from "../base/link-codec.js";
import { complain, tell } from "../base/notices.js";
import { address, forgetLink, LINK_PREFIX, state } from "../base/store.js";
import { adoptFight, replay, showView } from "../fight/table.js";
import { replaceDocument, upToDate } from "./document.js";

const VERSION = 3;

async function addressOf(withFight) {
  const text = await packed({ version: VERSION, document: state.document, fight: withFight ? state.fight : undefined });
  if (text.length > MOST_LINK_CHARACTERS) throw new Error("There is too much here for a link. Save it to a file instead.");
  history.replaceState(null, "", LINK_PREFIX + text);
  return location.href;
}

/** WebKit writes to the clipboard only during the click, so it is given the promise of the address. */
async function copyLink(withFight) {
  const address = addressOf(withFight);
  const what = withFight ? "this fight" : "this adventure";
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": address.then((text) => new Blob([text], { type: "text/plain" })) })]);
    tell(`A link to ${what} is copied.`);
  } catch {
    await address;
    tell(`The address bar now has a link to ${what}. Copy it from there.`); // a page from another computer has no clipboard
  }
}

export const linkButton = (withFight) => button("Copy a link", () => copyLink(withFight).catch(complain));

/** What a link holds, once the server has accepted all of it. */
async function checked(text) {
  const link = await unpacked(text);
  if (link?.version > VERSION) throw new LinkError("This link is from a later version of Risus Gym.");
  const { fight, draft, document: held = draft } = link ?? {};
  if (!held || (fight && !Array.isArray(fight.npcs))) throw damaged();
  try {
    const { document } = await ask("whole", await upToDate(held, link.version === 1));
    if (fight) await ask("fight", { ...replay(fight), npcs: fight.npcs, command: "show" });
    return { document, fight };
  } catch (error) {
    throw new LinkError(`This link cannot be opened. ${error.message}`);
  }
}

const differs = (held, offered) => Boolean(held && offered) && JSON.stringify(held) !== JSON.stringify(offered);

/** Open any link in the address. `own` is the browser's own document, if it has one. A link that fails stays, so that a reload tries it again. */
export async function openLink(own) {
  if (!location.hash.startsWith(LINK_PREFIX)) return;
  address.isOpening = true;
  const { document, fight } = await checked(location.hash.slice(LINK_PREFIX.length)).finally(() => (address.isOpening = false));
  forgetLink();
  const atRisk = [differs(own, document) && "adventure", differs(state.fight?.events, fight?.events) && "fight"].filter(Boolean);
  if (atRisk.length && !confirm(`Open this link, in place of the ${atRisk.join(" and the ")} that this browser holds?`)) return;
  replaceDocument(document);
  showView(fight && (await adoptFight(fight)) ? "fight" : "setup");
}
