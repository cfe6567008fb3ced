/** The part of jStat that is used. The package has no types of its own. */
declare module 'jstat' {
  const jStat: {
    beta: { inv(probability: number, alpha: number, beta: number): number };
    studentt: { inv(probability: number, degreesOfFreedom: number): number };
  };
  export default jStat;
}
