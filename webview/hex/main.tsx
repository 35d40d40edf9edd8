import { startPage } from '../shell/start';
import { HexPage } from './HexPage';
import './hex.css';

startPage(<HexPage />);
