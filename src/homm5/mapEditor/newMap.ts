// A blank map, as the game's editor makes one. It needs none of the game's files.
import { basename, join } from 'pathe';
import { AssetError } from '../../asset/diagnostics';
import { type FileSystem, writeTogether } from '../../io/fileSystem';
import { fileDraft, gridDraft } from '../container/writer';
import { filledGrid } from '../ground/grid';
import { ROCK_FLAG, STOCK_TILES } from '../ground/rules';
import { GROUND_FLAG } from '../ground/shape';
import { DESCRIPTOR_NAME, TAG_NAME, TERRAIN_NAMES } from '../terrain/names';
import { TAGS } from '../terrain/parse';
import { type Floor, MAP_SIZES } from '../terrain/terrain';
import { EMPTY_GRID, writeTerrain } from '../terrain/write';
import { printDocument, type XmlContent } from '../xdb/write';

export interface NewMapRequest {
  folder: string;
  size: number;
  hasUnderground: boolean;
}

const BLANK_GROUND = { surface: { flag: GROUND_FLAG, height: 2 }, underground: { flag: ROCK_FLAG, height: 36 } };

export function blankTerrain(size: number, floor: Floor): Uint8Array {
  const plane = (value: number, perTile = 1): ReturnType<typeof filledGrid> =>
    filledGrid(size * perTile + 1, size * perTile + 1, value);
  const { flag, height } = BLANK_GROUND[floor];
  const file = fileDraft(
    writeTerrain({
      tilesX: size,
      tilesY: size,
      layers: [{ path: STOCK_TILES[floor], weights: plane(255) }],
      heights: { ...plane(0), cells: new Float32Array((size + 1) ** 2).fill(height) },
      flags: plane(flag),
      rampMask: plane(0),
      river: plane(0, 2),
    }),
  );
  for (const tag of [TAGS.passability, TAGS.spareCells]) file.child(1).child(1).put(gridDraft(tag, EMPTY_GRID));
  return file.serialise();
}

const each = (names: string, value: XmlContent): Record<string, XmlContent> =>
  Object.fromEntries(names.split(' ').map((name) => [name, value]));
const times = (count: number, value: XmlContent): XmlContent[] => Array<XmlContent>(count).fill(value);
const light = (name: string): XmlContent => ({ href: `/Lights/_(AmbientLight)/${name}.xdb#xpointer(/AmbientLight)` });

const NO_FILE = { href: '' };
const NO_TRIGGER = { Action: { FunctionName: '' } };

const PLAYER = {
  ...each('MainTown MainHero', ''),
  ActivePlayer: false,
  Team: 0,
  ...each('CanBeHumanPlayer CanBeComputerPlayer', true),
  Behaviour: 'PB_RANDOM',
  CaptureAbility: 0,
  StartHero: '',
  HeroInTown: false,
  ReserveHeroes: '',
  ...each('AddHeroTrigger RemoveHeroTrigger', NO_TRIGGER),
  ...each('VictoryMessageRef DefeatMessageRef', NO_FILE),
  Race: 'TOWN_NO_TYPE',
  Colour: 'PCOLOR_NEUTRAL',
  CanBeDisabled: true,
  Attractors: '',
  DefaultBonus: 'PLAYER_BONUS_RANDOM',
  CanChangeBonus: true,
  TavernFilter: each('BannedHeroesRaces BannedHeroes AllowedHeroes', ''),
  DenyFogOfWarForAllies: '',
};

const NO_TARGET = { Type: 'ADV_TARGET_NONE', Name: '', Coords: { FloorID: 0, cell: { x: 0, y: 0 } } };

const INFORMATION = {
  Name: '',
  ...each('CaptionFileRef ObscureCaptionFileRef DescriptionFileRef', NO_FILE),
  ProgressCommentsFileRef: '',
  Kind: 'OBJECTIVE_KIND_SCENARIO_INFO',
  Parameters: '',
  ...each('Timeout Holdout CheckDelay', -1),
  Dependencies: '',
  InstantVictory: false,
  TargetGlance: { Target: NO_TARGET, Radius: 10, Duration: 5000 },
  Award: {
    Type: 'AWARD_NONE',
    Experience: 0,
    Resources: each('Wood Ore Mercury Crystal Sulfur Gem Gold', 0),
    Attribute: 'HERO_ATTRIB_DEFENCE',
    AttributeAmount: 0,
    ArtifactID: 'ARTIFACT_NONE',
    SpellID: 'SPELL_NONE',
    ArmySlot: { Creature: 'CREATURE_UNKNOWN', Count: 0 },
    ...each('SpellPoints Morale Luck', 0),
    SkillWithMastery: { Mastery: 'MASTERY_NONE', SkillID: 'HERO_SKILL_NONE' },
  },
  ...each('TakeContribution CanUncomplete', false),
  ...each('IsInitialyActive IsInitialyVisible', true),
  ...each('IsHidden Ignore', false),
  ...each('ShowCompleted NeedComplete', true),
  StateChangeTrigger: NO_TRIGGER,
  ...each('SoundActivated SoundComplete SoundFailed', ''),
};

const DEFEAT_ALL = {
  ...INFORMATION,
  CaptionFileRef: { href: 'objective-caption-text.txt' },
  DescriptionFileRef: { href: 'objective-desc-text.txt' },
  Kind: 'OBJECTIVE_KIND_DEFEAT_ALL',
  CheckDelay: 0,
  InstantVictory: true,
  TargetGlance: { Target: NO_TARGET, Radius: 0, Duration: 0 },
  ...each('AllowMultipleActivations AllowMultipleCompletions', false),
};

function objectives(common: XmlContent[]): XmlContent {
  const list = (items: XmlContent[]): XmlContent => ({ Objectives: items, DieInWeekWithoutTowns: true });
  return { Common: list(common), PlayerSpecific: times(8, list([])) };
}

const RANDOM_MAP = {
  ...{ RMGmap: false, RMGversion: 1, RMGstartseed: 0, RMGguid: '' },
  InitialParams: {
    ...{ MapSize: 'MAP_SIZE_TINY', Players: 0, Template: '', WaterAmount: 'WATER_NONE' },
    ...{ MonsterLevel: 'MONSTER_LEVEL_WEAK', HasUnderground: false },
    PlayersInfo: times(2, { Race: 'TOWN_SPECIAL', StartHero: '' }),
    ...{ MapName: '', RandomTowns: false, Minimap: false },
    ...{ ResourceMultiplier: 'RESOURCE_MISERABLE', ExpMultiplier: 'EXP_MISERABLE', Grail: false },
  },
};

const TEXT_FILES = { NameFileRef: { href: 'name.txt' }, DescriptionFileRef: { href: 'description.txt' } };

function descriptorOf({ size, hasUnderground }: NewMapRequest, floors: Floor[]): XmlContent {
  return {
    ...{ CustomGameMap: true, Version: 3, TileX: size, TileY: size },
    ...{ HasUnderground: hasUnderground, HasSurface: true, InitialFloor: 0, objects: '' },
    Resources: each('PointLights SavesFilenames', ''),
    ...each('AmbientLight UndergroundAmbientLight', ''),
    GroundAmbientLights: [light('0_Default_AmbientLight')],
    UndergroundAmbientLights: [hasUnderground ? light('Tests/Night') : ''],
    ReflectiveWater: false,
    tiles: floors.map((floor) => ({ href: STOCK_TILES[floor] })),
    regions: '',
    GroundTerrainFileName: { href: TERRAIN_NAMES.surface },
    UndergroundTerrainFileName: { href: hasUnderground ? TERRAIN_NAMES.underground : '' },
    ...TEXT_FILES,
    moons: times(3, { State: 0, RotationRate: 0 }),
    ...{ RandomMoons: true, HeroMaxLevel: 0, CustomTeams: false, players: times(8, PLAYER) },
    ...{ CustomMapGoal: false, CustomGoal: NO_FILE, ScenarioInformation: times(8, INFORMATION) },
    Objectives: { Primary: objectives([DEFEAT_ALL]), Secondary: objectives([]) },
    ...{ Birds: '', BirdsAmount: 10, ...each('Weather Wind PreLight MapScript', '') },
    ...each('NewDayTrigger WarFogEnterTrigger', NO_TRIGGER),
    ...{ PWLTutorialHintTrigger: '', BorderSize: 1 },
    ...each('spellIDs artifactIDs isUntransferable AvailableHeroes MapRumours Music', ''),
    MoonCalendarModifications: { BlockMonstersWeeks: false },
    ...{ thumbnailImages: '', PWLPicture: '', BanTransparency: false, MoonCalendar: '', StartScene: '' },
    sRMGProps: RANDOM_MAP,
    ...each('dialogs disabledArtifactSets RacesRandomGroups', ''),
    ImportantArtifacts: { PreservingArtifacts: '' },
    ...each('LoadingScreenSound AdditionallyRollableHeroes', ''),
  };
}

function tagOf({ size, hasUnderground }: NewMapRequest): XmlContent {
  return {
    AdvMapDesc: { href: `${DESCRIPTOR_NAME}#xpointer(/AdvMapDesc)` },
    ...{
      ...TEXT_FILES,
      TileX: size,
      TileY: size,
      MapGoal: NO_FILE,
      CustomMapGoal: false,
      teams: '',
      thumbnailImages: '',
    },
    ...{ HasUnderground: hasUnderground, RandomMap: false, CustomGameMap: true, Version: 3 },
  };
}

/** Gives the descriptor's path. It replaces no file. */
export async function writeNewMap(request: NewMapRequest, files: FileSystem): Promise<string> {
  const { folder, size, hasUnderground } = request;
  if (!MAP_SIZES.includes(size))
    throw new AssetError(`The game’s maps have ${MAP_SIZES.join(', ')} tiles a side, not ${size}.`);
  const floors: Floor[] = hasUnderground ? ['surface', 'underground'] : ['surface'];
  const gameText = (text: string): Uint8Array => Buffer.from(`\uFEFF${text}`, 'utf16le');
  const contents: Record<string, Uint8Array> = {
    ...Object.fromEntries(floors.map((floor) => [TERRAIN_NAMES[floor], blankTerrain(size, floor)])),
    'name.txt': gameText(basename(folder)),
    'description.txt': gameText('A new map.'),
    'objective-caption-text.txt': gameText('Defeat all enemies'),
    'objective-desc-text.txt': gameText('Defeat all enemy heroes and take all their towns.'),
    [TAG_NAME]: Buffer.from(printDocument('AdvMapDescTag', tagOf(request))),
    [DESCRIPTOR_NAME]: Buffer.from(printDocument('AdvMapDesc', descriptorOf(request, floors))),
  };
  const present = new Set((await files.list(folder)).map(({ name }) => name.toLowerCase()));
  const taken = Object.keys(contents).findLast((name) => present.has(name.toLowerCase()));
  if (taken)
    throw new AssetError(`The folder already has a ${taken}. Choose another for the new map.`, { file: folder });
  await writeTogether(
    files,
    Object.entries(contents).map(([name, bytes]) => ({ path: join(folder, name), bytes })),
  );
  return join(folder, DESCRIPTOR_NAME);
}
