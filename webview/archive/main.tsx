// PLACEHOLDER
import type { VNode } from 'preact';
import { startPage } from '../shell/start';
import { useAsset } from '../shell/useAsset';
import { Viewer } from '../shell/Viewer';

function Page(): VNode {
  const asset = useAsset({ kinds: [], show: () => Promise.resolve() });
  return (
    <Viewer asset={asset} toolbar={null} keys={[]}>
      <canvas />
    </Viewer>
  );
}

startPage(<Page />);
