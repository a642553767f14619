"use strict";
/* exported SpriteCache */

const SPRITE_ANGLES = 48;
const MOST_SPRITES = 2000;
const MOST_SPRITE_REACH = 16; // In pixels.

/**
 * Small bodies as ready-made images, which are quicker to draw than paths. They are right only to
 * a pixel, so they are for while a run is playing.
 */
class SpriteCache {
  /** `paint(pen, body, style, middle)` draws a body with its origin at (middle, middle). */
  constructor(camera, paint) {
    Object.assign(this, { camera, paint, scale: 0, images: new Map() });
  }

  make(body, style) {
    const middle = Math.ceil(body.reach * this.camera.scale + 2);
    const side = Math.round(2 * middle * devicePixelRatio);
    const image = Object.assign(document.createElement("canvas"), { width: side, height: side });
    const pen = image.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.paint(pen, body, style, middle);
    return image;
  }

  /** Says whether it drew the body. */
  draw(pen, body, style) {
    const { camera, images } = this;
    if (body.reach * camera.scale > MOST_SPRITE_REACH) return false;
    if (this.scale !== camera.scale) images.clear();
    this.scale = camera.scale;
    const step = (2 * Math.PI) / SPRITE_ANGLES;
    const turn = ((Math.round(body.angle / step) % SPRITE_ANGLES) + SPRITE_ANGLES) % SPRITE_ANGLES;
    const key = `${body.shape} ${style.name} ${turn}`;
    if (!images.has(key)) {
      if (images.size === MOST_SPRITES) return false;
      images.set(key, this.make({ ...body, angle: turn * step }, style));
    }
    const image = images.get(key);
    const side = image.width / devicePixelRatio;
    const snap = (middle) => Math.round((middle - side / 2) * devicePixelRatio) / devicePixelRatio;
    pen.drawImage(image, snap(camera.screenX(body.x)), snap(camera.screenY(body.y)), side, side);
    return true;
  }
}
