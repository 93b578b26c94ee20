/** The items from one to another, in either order, as a shift-click means them. */
export function between<Item>(items: Item[], one: Item | undefined, other: Item): Item[] {
  const ends = [items.indexOf(one ?? other), items.indexOf(other)];
  return items.slice(Math.min(...ends), Math.max(...ends) + 1);
}
