import { dataRootOf } from '../pack/members';
import { pack } from '../pack/pack';
import { checkMod } from './checkMod';
import { importModel } from './importModel';
import { likeliestMod, modRoots, userModsFolder } from './modRoots';
import { replace, replaceChoices } from './replace';

export const jobs = {
  dataRootOf,
  pack,
  checkMod,
  importModel,
  likeliestMod,
  modRoots,
  userModsFolder,
  replace,
  replaceChoices,
};
