export { loadMaterialImages } from '../formats/materialImages';
