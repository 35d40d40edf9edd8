import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { offsetText, payloadOf } from '../../src/asset/records';
import { Select, ToolButton } from '../shell/controls';
import { settings } from '../shell/host';
import { useSavedState } from '../shell/savedState';
import { setPageState } from '../shell/pageState';
import { useNotice } from '../shell/useNotice';
import type { ToolGroups } from '../shell/Toolbar';
import { Viewer } from '../shell/Viewer';
import { Breadcrumb, Panel, Readout } from './Details';
import { Grid } from './Grid';
import { call } from './calls';
import { type HexActions, useHexKeys } from './keys';
import { parseOffset } from './parse';
import { FindBox, FindButtons, GoToBox } from './Tools';
import { fetchChain } from './useChain';
import { useCursor } from './useCursor';
import { useFile } from './useFile';
import { useFind } from './useFind';
import { ROW_LENGTHS, useViewport } from './useViewport';
import { VALUE_BYTES, valuesOf } from './values';

const ROW_OPTIONS = [
  { value: 0, label: 'Fit rows to width' },
  ...ROW_LENGTHS.map((value) => ({ value, label: `${value} bytes a row` })),
];

export function HexPage(): VNode {
  const { size: knownSize, version, failure, store } = useFile();
  const size = knownSize ?? 0;
  const [rowLength, setRowLength] = useSavedState('rowLength', 0);
  const [isBigEndian, setBigEndian] = useSavedState('bigEndian', false);
  const viewport = useViewport(size, rowLength);
  const cursor = useCursor(size, version, viewport);
  const { selection, selected, chain } = cursor;
  const finder = useFind(selected, cursor.jumpTo);
  const [notice, attempt] = useNotice();
  const goToInput = useRef<HTMLInputElement>(null);
  const findInput = useRef<HTMLInputElement>(null);

  const start = viewport.top * viewport.rowLength;
  const end = Math.min(size, start + (viewport.visibleRows + 1) * viewport.rowLength);
  useLayoutEffect(
    () => store.want(start, end, selection.cursor, size),
    [store, start, end, selection.cursor, size, version],
  );
  const isLoaded = size === 0 || [start, end - 1].every((offset) => store.pageAt(offset).bytes);
  const isDrawn = version > 0 && cursor.isSettled && isLoaded;
  useEffect(() => {
    if (failure) setPageState('error');
    else if (isDrawn) setPageState('ready');
  }, [failure, isDrawn]);
  const { box } = viewport;
  useEffect(() => {
    // VS Code focuses the page, and nothing in it. Taking the focus unasked would take it from the Inspect view.
    const focusBytes = (): void => void (document.activeElement === document.body && box.current?.focus());
    if (document.hasFocus()) focusBytes();
    window.addEventListener('focus', focusBytes);
    return () => window.removeEventListener('focus', focusBytes);
  }, [box]);

  const record = chain.at(-1);
  const meansRecord = selected.size === 1 || selection.path !== undefined;
  const save = async (): Promise<void> => {
    const meant = meansRecord ? (await fetchChain(selection)).at(-1) : undefined;
    await call(
      'save',
      meant ? { ...payloadOf(meant), name: meant.name } : { ...selected, name: offsetText(selected.offset) },
    );
  };
  const focus = (input: HTMLInputElement | null): void => {
    input?.focus();
    input?.select();
  };
  const actions: HexActions = {
    move: cursor.move,
    selectAll: cursor.selectAll,
    selectRecord: () => attempt(cursor.selectRecord),
    stepRecord: (isBackwards) => attempt(() => cursor.stepRecord(isBackwards)),
    focusGoTo: () => focus(goToInput.current),
    focusFind: () => focus(findInput.current),
    find: (isBackwards) => attempt(() => finder.find(isBackwards)),
    copy: () => size > 0 && attempt(() => call('copyHex', selected)),
    save: () => size > 0 && attempt(save),
    showInTree: () => attempt(async () => call('didSelect', { chain: await fetchChain(selection), opensTree: true })),
    escape() {
      finder.cancel();
      box.current?.focus();
    },
  };
  const keys = useHexKeys(actions);
  const goTo = (text: string): void =>
    attempt(async () => {
      const named = text.trim().startsWith('/') ? await call('chainNamed', text) : undefined;
      const target = named ? named.at(-1) : { offset: parseOffset(text, selection.cursor, size), size: 1 };
      cursor.jumpTo(target ?? { offset: 0, size });
      box.current?.focus();
    });

  const values = valuesOf(store.read(selection.cursor, Math.min(VALUE_BYTES, size - selection.cursor)), !isBigEndian);
  const report = knownSize === undefined ? undefined : { path: settings.fileName, size, diagnostics: [] };
  const isEmpty = size === 0;
  const saveLabel = meansRecord ? 'Save the record’s payload' : 'Save the selected bytes';
  const toolbar: ToolGroups = [
    { name: 'goTo', tools: <GoToBox input={goToInput} onGo={goTo} /> },
    { name: 'find', grows: true, tools: <FindBox input={findInput} finder={finder} onFind={actions.find} /> },
    { name: 'matches', priority: 3, tools: <FindButtons finder={finder} onFind={actions.find} /> },
    {
      name: 'bytes',
      priority: 2,
      tools: (
        <>
          <ToolButton label="Copy as hex" icon="copy" shortcut="C" disabled={isEmpty} onClick={actions.copy} />
          <ToolButton label={saveLabel} icon="save" shortcut="S" disabled={isEmpty} onClick={actions.save} />
        </>
      ),
    },
    {
      name: 'rows',
      priority: 1,
      tools: <Select label="Bytes in a row" value={rowLength} options={ROW_OPTIONS} onChange={setRowLength} />,
    },
  ];
  return (
    <Viewer
      asset={{ report, failure, hasPicture: report !== undefined, progress: finder.progress }}
      keys={keys}
      notice={notice}
      toolbar={toolbar}
      panel={<Panel record={record} values={values} isBigEndian={isBigEndian} setBigEndian={setBigEndian} />}
      readout={isEmpty ? null : <Readout cursor={selection.cursor} selected={selected} values={values} />}
    >
      <div class="hex fill">
        <Breadcrumb chain={chain} onChoose={cursor.jumpTo} />
        <Grid
          size={size}
          store={store}
          viewport={viewport}
          selection={selection}
          record={record}
          onSelect={cursor.choose}
          onSelectRecord={actions.selectRecord}
        />
        {report && isEmpty && <p class="loading muted">The file is empty. Its bytes appear here once it has some.</p>}
      </div>
    </Viewer>
  );
}
