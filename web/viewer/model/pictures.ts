// A world's own images. Each is only ever an <img>'s source, where an SVG runs and fetches nothing.

export interface Picture {
  canvas: HTMLCanvasElement;
  /** Its mean, as `#rrggbb`, for when it would be too small to make out. */
  colour: string;
}

/** Pixels along the longer side. */
const SIDE = 256;

const pictures = new Map<string, Picture>();

function meanColour({ data }: ImageData): string {
  const sums = [0, 0, 0];
  let cover = 0;
  for (let i = 0; i < data.length; i += 4) {
    cover += data[i + 3];
    for (let channel = 0; channel < 3; channel++) sums[channel] += data[i + channel] * data[i + 3];
  }
  const means = sums.map((sum) => (cover ? Math.round(sum / cover) : 255));
  return `#${means.map((mean) => mean.toString(16).padStart(2, "0")).join("")}`;
}

async function decode(url: string): Promise<Picture> {
  const image = Object.assign(new Image(), { src: url });
  await image.decode();
  // An SVG need not state a size.
  const [width, height] = [image.naturalWidth || SIDE, image.naturalHeight || SIDE];
  const scale = SIDE / Math.max(width, height);
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.ceil(width * scale), Math.ceil(height * scale)];
  const pen = canvas.getContext("2d")!;
  // Pixel art keeps its edges.
  Object.assign(pen, { imageSmoothingEnabled: scale < 4, imageSmoothingQuality: "high" });
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  return { canvas, colour: meanColour(pen.getImageData(0, 0, canvas.width, canvas.height)) };
}

/** Resolves to the files that the browser could not decode. */
export async function loadPictures(images: [file: string, url: string][]): Promise<string[]> {
  const broken: string[] = [];
  // One at a time, since each may take 16 MB until it is scaled down.
  for (const [file, url] of images) {
    await decode(url).then(
      (picture) => pictures.set(file, picture),
      () => broken.push(file),
    );
  }
  return broken;
}

export const pictureOf = (look?: { image?: string }): Picture | undefined =>
  pictures.get(look?.image ?? "");
