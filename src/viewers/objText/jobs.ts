export { jobs } from '../../formats/obj/extension/jobs';
