// What the game needs of a map's players before it lists and starts the map.
import type { MapObject } from '../terrain/map';
import { insertElements, removeElement, setContent, setText, spliced } from '../xdb/splice';
import { child, childFlag, childItems, childNumber, childText, parseXml, type XmlElement } from '../xdb/xml';

const isActive = (player: XmlElement): boolean => childFlag(player, 'ActivePlayer');

/** The tag's `teams` has the count of active players in each team, and without custom teams a 1 for each. */
function withTeams(tagText: string, map: XmlElement): string {
  const teamOf = (player: XmlElement, index: number): number =>
    childFlag(map, 'CustomTeams') ? childNumber(player, 'Team') : index;
  const teams = childItems(map, 'players').filter(isActive).map(teamOf);
  const sizes = [...new Set(teams)].sort((a, b) => a - b).map((team) => teams.filter((other) => other === team).length);
  const tag = parseXml(tagText).root;
  const [list, items] = [child(tag, 'teams'), childItems(tag, 'teams')];
  if (items.map(({ text }) => text).join() === sizes.join()) return tagText;
  if (!list) return spliced(tagText, [insertElements(tagText, tag, [['teams', sizes]])]);
  if (sizes.length === 0) return spliced(tagText, [setContent(tagText, list, '')]);
  const added = insertElements(
    tagText,
    list,
    sizes.map((size) => ['Item', size]),
  );
  return spliced(tagText, [...items.map((item) => removeElement(tagText, item)), added]);
}

/** The descriptor's references, each with its name in the tag. */
const TAG_NAMES: Partial<Record<string, string>> = {
  NameFileRef: 'NameFileRef',
  DescriptionFileRef: 'DescriptionFileRef',
  CustomGoal: 'MapGoal',
  thumbnailImages: 'thumbnailImages',
};

/** The tag repeats what the game's list of maps shows of the descriptor. @param edited The field that has changed. */
export function tagInStep(tagText: string, mapText: string, edited: string): string {
  const [tag, map] = [tagText, mapText].map((text) => parseXml(text).root);
  const splices = ['HasUnderground', 'CustomMapGoal', 'CustomGameMap'].flatMap((name) => {
    const [own, value] = [child(tag, name), childText(map, name)];
    return own && value && own.text !== value ? setText(tagText, own, value) : [];
  });
  const [copy, original] = [child(tag, TAG_NAMES[edited] ?? ''), child(map, edited)];
  if (copy && original) {
    const text = mapText.slice(original.from, original.to).replace(edited, copy.name);
    splices.push({ from: copy.from, to: copy.to, text: text.replace(`</${edited}>`, `</${copy.name}>`) });
  }
  return withTeams(spliced(tagText, splices), map);
}

export function startFaults(map: XmlElement, objects: readonly (MapObject | undefined)[], hasTag: boolean): string[] {
  const owners = new Set(
    objects
      .filter((object) => object?.type === 'AdvMapTown' || object?.type === 'AdvMapHero')
      .map((object) => object?.properties.find(({ label }) => label === 'PlayerID')?.value),
  );
  const active = [...childItems(map, 'players').entries()].filter(([, player]) => isActive(player));
  const hasColour = active.some(([, player]) => !['', 'PCOLOR_NEUTRAL'].includes(childText(player, 'Colour')));
  return [
    ...(hasTag ? [] : ['There is no map-tag.xdb that names this descriptor, so the game does not list the map.']),
    ...(active.length > 0 ? [] : ['No player is active. Turn on ActivePlayer for one, and give it a town or a hero.']),
    ...(active.length === 0 || hasColour ? [] : ['No active player has a Colour.']),
    ...active
      .filter(([index]) => !owners.has(`PLAYER_${index + 1}`))
      .map(([index]) => `Player ${index + 1} is active, but no town or hero has PLAYER_${index + 1} as its PlayerID.`),
  ];
}
