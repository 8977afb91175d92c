/** Node groups and the templates of their new nodes. Start with {@link dev.stowage.estimator.groups.NodeGroups}. */
@NullMarked
package dev.stowage.estimator.groups;

import org.jspecify.annotations.NullMarked;
