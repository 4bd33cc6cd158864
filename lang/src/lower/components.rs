//! Strongly connected components, by Tarjan's algorithm with an explicit stack.

/// The components of a graph, each after all that it has edges to.
pub fn components(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    const UNSEEN: usize = 0;
    const PLACED: usize = usize::MAX;
    // For a node on `open`: the lowest position there, from 1, that it is known to reach.
    let mut low = vec![UNSEEN; edges.len()];
    let (mut open, mut path, mut components) = (Vec::new(), Vec::new(), Vec::new());
    for root in 0..edges.len() {
        let mut entering = Some(root).filter(|&root| low[root] == UNSEEN);
        loop {
            if let Some(node) = entering.take() {
                open.push(node);
                low[node] = open.len();
                path.push((node, open.len(), 0));
            }
            let Some((node, position, next_edge)) = path.last_mut() else { break };
            match edges[*node].get(*next_edge) {
                Some(&target) if low[target] == UNSEEN => entering = Some(target),
                Some(&target) => {
                    low[*node] = low[*node].min(low[target]);
                    *next_edge += 1;
                }
                None => {
                    if low[*node] == *position {
                        let component = open.split_off(*position - 1);
                        component.iter().for_each(|&member| low[member] = PLACED);
                        components.push(component);
                    }
                    path.pop();
                }
            }
        }
    }
    components
}

#[cfg(test)]
mod tests {
    use super::components;

    #[test]
    fn callees_come_first_and_cycles_stay_together() {
        let edges = [vec![1], vec![2, 3], vec![1], vec![3], vec![0]];
        assert_eq!(components(&edges), [vec![3], vec![1, 2], vec![0], vec![4]]);
    }
}
