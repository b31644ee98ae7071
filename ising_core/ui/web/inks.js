// The palette as a table of inks. Ink 0 draws nothing, and ink + dim is the same colour, faded.

const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

export function inksOf(palette, dark) {
  const named = { none: "#000000", ...palette.colours, ...palette.themes[dark ? "dark" : "light"] };
  const names = Object.keys(named), paper = channels(named.paper);
  const full = [...Object.values(named), ...palette.clusters].map(channels);
  const all = [...full, ...full.map((colour) => colour.map((value, k) => Math.round(0.22 * value + 0.78 * paper[k])))];
  return {
    ...Object.fromEntries(names.map((name, index) => [name, index])),
    dark,
    named,
    firstCluster: names.length,
    clusterCount: palette.clusters.length,
    dim: full.length,
    css: all.map((colour) => `rgb(${colour})`),
    rgba: Uint32Array.from(all, ([red, green, blue]) => (255 << 24) | (blue << 16) | (green << 8) | red),
  };
}
