// Codicons as SVG. Their font would hold up the page's load event, until which VS Code delivers no message.
import arrowBoth from '@vscode/codicons/src/icons/arrow-both.svg';
import arrowDown from '@vscode/codicons/src/icons/arrow-down.svg';
import arrowSwap from '@vscode/codicons/src/icons/arrow-swap.svg';
import arrowUp from '@vscode/codicons/src/icons/arrow-up.svg';
import bug from '@vscode/codicons/src/icons/bug.svg';
import caseSensitive from '@vscode/codicons/src/icons/case-sensitive.svg';
import chevronDown from '@vscode/codicons/src/icons/chevron-down.svg';
import chevronLeft from '@vscode/codicons/src/icons/chevron-left.svg';
import chevronRight from '@vscode/codicons/src/icons/chevron-right.svg';
import circleSlash from '@vscode/codicons/src/icons/circle-slash.svg';
import close from '@vscode/codicons/src/icons/close.svg';
import code from '@vscode/codicons/src/icons/code.svg';
import collapseAll from '@vscode/codicons/src/icons/collapse-all.svg';
import colorMode from '@vscode/codicons/src/icons/color-mode.svg';
import copy from '@vscode/codicons/src/icons/copy.svg';
import debugPause from '@vscode/codicons/src/icons/debug-pause.svg';
import debugStepBack from '@vscode/codicons/src/icons/debug-step-back.svg';
import desktopDownload from '@vscode/codicons/src/icons/desktop-download.svg';
import deviceCamera from '@vscode/codicons/src/icons/device-camera.svg';
import diff from '@vscode/codicons/src/icons/diff.svg';
import ellipsis from '@vscode/codicons/src/icons/ellipsis.svg';
import error from '@vscode/codicons/src/icons/error.svg';
import eye from '@vscode/codicons/src/icons/eye.svg';
import eyeClosed from '@vscode/codicons/src/icons/eye-closed.svg';
import file from '@vscode/codicons/src/icons/file.svg';
import fileBinary from '@vscode/codicons/src/icons/file-binary.svg';
import fileCode from '@vscode/codicons/src/icons/file-code.svg';
import fileMedia from '@vscode/codicons/src/icons/file-media.svg';
import fileZip from '@vscode/codicons/src/icons/file-zip.svg';
import folderOpened from '@vscode/codicons/src/icons/folder-opened.svg';
import goToFile from '@vscode/codicons/src/icons/go-to-file.svg';
import history from '@vscode/codicons/src/icons/history.svg';
import info from '@vscode/codicons/src/icons/info.svg';
import layers from '@vscode/codicons/src/icons/layers.svg';
import layoutSidebarRight from '@vscode/codicons/src/icons/layout-sidebar-right.svg';
import lightbulb from '@vscode/codicons/src/icons/lightbulb.svg';
import location from '@vscode/codicons/src/icons/location.svg';
import map from '@vscode/codicons/src/icons/map.svg';
import parcel from '@vscode/codicons/src/icons/package.svg';
import play from '@vscode/codicons/src/icons/play.svg';
import recordKeys from '@vscode/codicons/src/icons/record-keys.svg';
import save from '@vscode/codicons/src/icons/save.svg';
import screenFull from '@vscode/codicons/src/icons/screen-full.svg';
import searchStop from '@vscode/codicons/src/icons/search-stop.svg';
import settings from '@vscode/codicons/src/icons/settings.svg';
import splitHorizontal from '@vscode/codicons/src/icons/split-horizontal.svg';
import symbolColor from '@vscode/codicons/src/icons/symbol-color.svg';
import symbolMethod from '@vscode/codicons/src/icons/symbol-method.svg';
import symbolNumeric from '@vscode/codicons/src/icons/symbol-numeric.svg';
import symbolRuler from '@vscode/codicons/src/icons/symbol-ruler.svg';
import sync from '@vscode/codicons/src/icons/sync.svg';
import table from '@vscode/codicons/src/icons/table.svg';
import target from '@vscode/codicons/src/icons/target.svg';
import typeHierarchy from '@vscode/codicons/src/icons/type-hierarchy.svg';
import versions from '@vscode/codicons/src/icons/versions.svg';
import warning from '@vscode/codicons/src/icons/warning.svg';
import edit from '@vscode/codicons/src/icons/edit.svg';
import inspect from '@vscode/codicons/src/icons/inspect.svg';
import triangleUp from '@vscode/codicons/src/icons/triangle-up.svg';
import paintcan from '@vscode/codicons/src/icons/paintcan.svg';
import pulse from '@vscode/codicons/src/icons/pulse.svg';
import add from '@vscode/codicons/src/icons/add.svg';
import settingsGear from '@vscode/codicons/src/icons/settings-gear.svg';
import trash from '@vscode/codicons/src/icons/trash.svg';
import redo from '@vscode/codicons/src/icons/redo.svg';
import discard from '@vscode/codicons/src/icons/discard.svg';
import files from '@vscode/codicons/src/icons/files.svg';
import wand from '@vscode/codicons/src/icons/wand.svg';
import zoomIn from '@vscode/codicons/src/icons/zoom-in.svg';
import zoomOut from '@vscode/codicons/src/icons/zoom-out.svg';

export const ICONS = {
  'arrow-both': arrowBoth,
  'arrow-down': arrowDown,
  'arrow-swap': arrowSwap,
  'arrow-up': arrowUp,
  bug,
  'case-sensitive': caseSensitive,
  'chevron-down': chevronDown,
  'chevron-left': chevronLeft,
  'chevron-right': chevronRight,
  'circle-slash': circleSlash,
  close,
  code,
  'collapse-all': collapseAll,
  'color-mode': colorMode,
  copy,
  'debug-pause': debugPause,
  'debug-step-back': debugStepBack,
  'desktop-download': desktopDownload,
  'device-camera': deviceCamera,
  diff,
  ellipsis,
  error,
  eye,
  'eye-closed': eyeClosed,
  file,
  'file-binary': fileBinary,
  'file-code': fileCode,
  'file-media': fileMedia,
  'file-zip': fileZip,
  'folder-opened': folderOpened,
  'go-to-file': goToFile,
  history,
  info,
  layers,
  'layout-sidebar-right': layoutSidebarRight,
  lightbulb,
  location,
  map,
  package: parcel,
  play,
  'record-keys': recordKeys,
  save,
  'screen-full': screenFull,
  'search-stop': searchStop,
  settings,
  'split-horizontal': splitHorizontal,
  'symbol-color': symbolColor,
  'symbol-method': symbolMethod,
  'symbol-numeric': symbolNumeric,
  'symbol-ruler': symbolRuler,
  sync,
  table,
  target,
  'type-hierarchy': typeHierarchy,
  versions,
  warning,
  edit,
  inspect,
  'triangle-up': triangleUp,
  paintcan,
  pulse,
  add,
  'settings-gear': settingsGear,
  trash,
  redo,
  discard,
  files,
  wand,
  'zoom-in': zoomIn,
  'zoom-out': zoomOut,
};

export type IconName = keyof typeof ICONS;
