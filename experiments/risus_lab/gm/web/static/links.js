// Links that hold the sheets, or a running fight. All of it is in the fragment, which no web server is sent.
import { ask } from "./api.js";
import { button } from "./controls.js";
import { replaceDraft } from "./draft.js";
import { adoptFight, played } from "./fight.js";
import { damaged, LinkError, MOST_LINK_CHARACTERS, packed, unpacked } from "./link-codec.js";
import { complain, tell } from "./notices.js";
import { forgetLink, LINK_PREFIX, state } from "./store.js";

const VERSION = 2;

const fightParts = ({ version, scenario, party, events, chart, npcs, auto_roll, provisional }) =>
  ({ version, scenario, party, events, chart, npcs, auto_roll, provisional });

async function copyLink(withFight) {
  const text = await packed({ version: VERSION, draft: state.draft, fight: withFight ? fightParts(state.fight) : undefined });
  if (text.length > MOST_LINK_CHARACTERS) throw new Error("There is too much here for a link. Save it to a file instead.");
  history.replaceState(null, "", LINK_PREFIX + text);
  const what = withFight ? "this fight" : "these sheets";
  try {
    await navigator.clipboard.writeText(location.href);
    tell(`A link to ${what} is copied.`);
  } catch {
    tell(`The address bar now has a link to ${what}. Copy it from there.`); // a page from another computer has no clipboard
  }
}

export const linkButton = (withFight) => button("Copy a link", () => copyLink(withFight).catch(complain));

/** What a link holds, once the server has accepted all of it. */
async function checked(text) {
  const link = await unpacked(text);
  if (link?.version > VERSION) throw new LinkError("This link is from a later version of Risus Gym.");
  if (!link?.draft) throw damaged();
  try {
    const { draft } = await ask(link.version === 1 ? "first-link" : "read", link.draft);
    const fight = link.fight && fightParts(link.fight);
    if (fight && !(Array.isArray(fight.party) && Array.isArray(fight.npcs))) throw damaged();
    if (fight) await ask("fight", { ...played(fight), chart: fight.chart, npcs: fight.npcs, command: "show" });
    return { draft, fight };
  } catch (error) {
    throw new LinkError(`This link cannot be opened. ${error.message}`);
  }
}

const differs = (held, offered) => Boolean(held && offered) && JSON.stringify(held) !== JSON.stringify(offered);

/** Open any link in the address, and return the view that shows it. The browser's own sheets are `ownDraft`, if it has any. */
export async function openLink(ownDraft) {
  if (!location.hash.startsWith(LINK_PREFIX)) return null;
  const text = location.hash.slice(LINK_PREFIX.length);
  forgetLink();
  const { draft, fight } = await checked(text);
  const atRisk = [differs(ownDraft, draft) && "sheets", differs(state.fight && fightParts(state.fight), fight) && "fight"].filter(Boolean);
  if (atRisk.length && !confirm(`Open this link, in place of the ${atRisk.join(" and the ")} that this browser holds?`)) return null;
  replaceDraft(draft);
  return fight && (await adoptFight(fight)) ? "fight" : "setup";
}
