import AxeBuilder from "@axe-core/playwright";
import { expect, type Locator, type Page, test } from "@playwright/test";
import jsQR from "jsqr";

/** Checks the page in both schemes, and leaves a picture of each. */
export async function inspect(page: Page, name: string): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    expect.soft(violations.flatMap((v) => v.nodes.map((node) => `${name}, ${v.id}: ${node.html}`))).toEqual([]);
    await page.screenshot({ path: test.info().outputPath(`${name}-${colorScheme}.png`), fullPage: true });
  }
  expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(page.viewportSize()?.width);
}

/** Reads a QR code from the pixels that the browser drew. */
export async function scan(code: Locator): Promise<string | undefined> {
  const { pixels, width, height } = await code.page().evaluate(
    async (png) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))]));
      const [width, height] = [image.width, image.height];
      const canvas = new OffscreenCanvas(width, height).getContext("2d");
      canvas?.drawImage(image, 0, 0);
      return { pixels: canvas?.getImageData(0, 0, width, height).data ?? [], width, height };
    },
    (await code.screenshot()).toString("base64"),
  );
  return jsQR(Uint8ClampedArray.from(pixels), width, height)?.data;
}
