import { inspect } from '../inspect/inspection';

export const jobs = {
  inspect,
};
