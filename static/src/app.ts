// What script adds to pages that already work without it.

import { offerPrint, offerZones, showBusy } from "./forms";
import { offerPosition } from "./locate";
import { hideNeedlessNote, offerPlay, play } from "./player";

function each<E extends Element>(selector: string, enhance: (element: E) => void): void {
  document.querySelectorAll<E>(selector).forEach(enhance);
}

each("video, audio", play);
each(".play", offerPlay);
each("#rare[data-type]", hideNeedlessNote);
each("[data-locate]", offerPosition);
each("[list=zones]", offerZones);
each("[data-print]", offerPrint);
each("[data-busy]", showBusy);
