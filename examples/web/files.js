/** A file that is served beside the page. */
export async function fetchFile(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`cannot read ${name}: HTTP ${response.status}`);
  return new File([await response.blob()], name);
}
