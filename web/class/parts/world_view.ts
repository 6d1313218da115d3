import { get, repeat } from "../model/api";
import type { WorldData } from "../model/data";
import type { ViewerFrame } from "./viewer_frame";

/** Shows each round of a shared world as it starts. */
export function followWorld(
  activity: number,
  viewer: ViewerFrame,
  shown: AbortSignal,
  onNews: (world: WorldData) => void,
  onFault: (fault: string) => void,
): void {
  let round = 0;
  const update = async (): Promise<void> => {
    // A server that was started again counts from 1.
    const world = await get<WorldData>(`activities/${activity}/world`).catch((error: Error) => {
      round = 0;
      throw error;
    });
    if (world.is_playing && world.round !== round) {
      round = world.round;
      viewer.open(world.viewer);
    }
    onNews(world);
    if (!world.is_open) throw new Error("this world is not open");
  };
  void repeat(1000, shown, update, onFault);
}
