// Codicons as SVG. Their font would hold up the page's load event, until which VS Code delivers no message.
import add from '@vscode/codicons/src/icons/add.svg';
import arrowBoth from '@vscode/codicons/src/icons/arrow-both.svg';
import arrowDown from '@vscode/codicons/src/icons/arrow-down.svg';
import arrowSwap from '@vscode/codicons/src/icons/arrow-swap.svg';
import arrowUp from '@vscode/codicons/src/icons/arrow-up.svg';
import caseSensitive from '@vscode/codicons/src/icons/case-sensitive.svg';
import chevronDown from '@vscode/codicons/src/icons/chevron-down.svg';
import chevronLeft from '@vscode/codicons/src/icons/chevron-left.svg';
import chevronRight from '@vscode/codicons/src/icons/chevron-right.svg';
import circleSlash from '@vscode/codicons/src/icons/circle-slash.svg';
import close from '@vscode/codicons/src/icons/close.svg';
import code from '@vscode/codicons/src/icons/code.svg';
import collapseAll from '@vscode/codicons/src/icons/collapse-all.svg';
import copy from '@vscode/codicons/src/icons/copy.svg';
import debugPause from '@vscode/codicons/src/icons/debug-pause.svg';
import desktopDownload from '@vscode/codicons/src/icons/desktop-download.svg';
import discard from '@vscode/codicons/src/icons/discard.svg';
import edit from '@vscode/codicons/src/icons/edit.svg';
import ellipsis from '@vscode/codicons/src/icons/ellipsis.svg';
import error from '@vscode/codicons/src/icons/error.svg';
import eye from '@vscode/codicons/src/icons/eye.svg';
import eyeClosed from '@vscode/codicons/src/icons/eye-closed.svg';
import file from '@vscode/codicons/src/icons/file.svg';
import fileBinary from '@vscode/codicons/src/icons/file-binary.svg';
import fileCode from '@vscode/codicons/src/icons/file-code.svg';
import fileMedia from '@vscode/codicons/src/icons/file-media.svg';
import fileZip from '@vscode/codicons/src/icons/file-zip.svg';
import files from '@vscode/codicons/src/icons/files.svg';
import folderOpened from '@vscode/codicons/src/icons/folder-opened.svg';
import goToFile from '@vscode/codicons/src/icons/go-to-file.svg';
import history from '@vscode/codicons/src/icons/history.svg';
import info from '@vscode/codicons/src/icons/info.svg';
import inspect from '@vscode/codicons/src/icons/inspect.svg';
import layers from '@vscode/codicons/src/icons/layers.svg';
import layoutSidebarRight from '@vscode/codicons/src/icons/layout-sidebar-right.svg';
import location from '@vscode/codicons/src/icons/location.svg';
import map from '@vscode/codicons/src/icons/map.svg';
import paintcan from '@vscode/codicons/src/icons/paintcan.svg';
import play from '@vscode/codicons/src/icons/play.svg';
import pulse from '@vscode/codicons/src/icons/pulse.svg';
import recordKeys from '@vscode/codicons/src/icons/record-keys.svg';
import redo from '@vscode/codicons/src/icons/redo.svg';
import save from '@vscode/codicons/src/icons/save.svg';
import screenFull from '@vscode/codicons/src/icons/screen-full.svg';
import searchStop from '@vscode/codicons/src/icons/search-stop.svg';
import settings from '@vscode/codicons/src/icons/settings.svg';
import settingsGear from '@vscode/codicons/src/icons/settings-gear.svg';
import splitHorizontal from '@vscode/codicons/src/icons/split-horizontal.svg';
import symbolMethod from '@vscode/codicons/src/icons/symbol-method.svg';
import sync from '@vscode/codicons/src/icons/sync.svg';
import target from '@vscode/codicons/src/icons/target.svg';
import trash from '@vscode/codicons/src/icons/trash.svg';
import triangleUp from '@vscode/codicons/src/icons/triangle-up.svg';
import versions from '@vscode/codicons/src/icons/versions.svg';
import warning from '@vscode/codicons/src/icons/warning.svg';
import zoomIn from '@vscode/codicons/src/icons/zoom-in.svg';
import zoomOut from '@vscode/codicons/src/icons/zoom-out.svg';

export const ICONS = {
  add,
  'arrow-both': arrowBoth,
  'arrow-down': arrowDown,
  'arrow-swap': arrowSwap,
  'arrow-up': arrowUp,
  'case-sensitive': caseSensitive,
  'chevron-down': chevronDown,
  'chevron-left': chevronLeft,
  'chevron-right': chevronRight,
  'circle-slash': circleSlash,
  close,
  code,
  'collapse-all': collapseAll,
  copy,
  'debug-pause': debugPause,
  'desktop-download': desktopDownload,
  discard,
  edit,
  ellipsis,
  error,
  eye,
  'eye-closed': eyeClosed,
  file,
  'file-binary': fileBinary,
  'file-code': fileCode,
  'file-media': fileMedia,
  'file-zip': fileZip,
  files,
  'folder-opened': folderOpened,
  'go-to-file': goToFile,
  history,
  info,
  inspect,
  layers,
  'layout-sidebar-right': layoutSidebarRight,
  location,
  map,
  paintcan,
  play,
  pulse,
  'record-keys': recordKeys,
  redo,
  save,
  'screen-full': screenFull,
  'search-stop': searchStop,
  settings,
  'settings-gear': settingsGear,
  'split-horizontal': splitHorizontal,
  'symbol-method': symbolMethod,
  sync,
  target,
  trash,
  'triangle-up': triangleUp,
  versions,
  warning,
  'zoom-in': zoomIn,
  'zoom-out': zoomOut,
};

export type IconName = keyof typeof ICONS;
