export { registerObjText } from '../../formats/obj/extension/register';
